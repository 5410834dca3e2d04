mod engines;
mod vectors;
