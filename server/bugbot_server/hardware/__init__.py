"""A robot made of chips on a Linux board, such as a Raspberry Pi."""
