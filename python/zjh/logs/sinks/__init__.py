"""Where judged hands go: text, Parquet, frames, or chunks of arrays."""
