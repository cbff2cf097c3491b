"""Cards as people and programs write them."""
