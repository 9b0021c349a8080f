mod hadoop;
mod hashing;
mod hive;
mod loops;
mod sorting;
mod spark;
