"""The fast simulator: tables generated from the engine, and compiled code that walks them."""
