//! The wave and block sorts and the operations on register arrays, compiled to machine code.

mod arrays;
mod block;
mod case;
mod shuffles;
mod wave;
