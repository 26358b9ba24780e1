"""The lessons, the rules that mark them, and their Gymnasium environments."""
