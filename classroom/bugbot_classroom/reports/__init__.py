"""What marking leaves in the --out folder."""
