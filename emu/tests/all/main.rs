mod console;
mod engines;
mod media;
mod programs;
mod screen;
mod vectors;
