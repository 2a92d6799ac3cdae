"""What players get while the platform is overloaded, or a part of it is slow."""
