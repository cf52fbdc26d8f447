//! The wave and block sorts, top-k and the operations on register arrays, compiled to machine code.

mod arrays;
mod block;
mod case;
mod shuffles;
mod top_k;
mod wave;
