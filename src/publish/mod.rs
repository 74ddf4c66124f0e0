pub mod parquet;
pub mod sqlserver;
pub mod target;
