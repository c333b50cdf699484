"""Small random programs, of five kinds, in the forms of C that tempt a compiler to assume too much."""
