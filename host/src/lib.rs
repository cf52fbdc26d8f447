//! Fast, exact GPU sorting on HIP and CUDA, with no toolkit to install.
