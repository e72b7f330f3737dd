//! What spans the jobs: adoption, the manual, stored formats and safe writes.

mod adoption;
mod cli;
mod manual;
mod reference;
mod released;
mod scripts;
mod stored;
mod writes;
mod yaml;
