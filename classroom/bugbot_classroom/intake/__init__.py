"""Finds each student's work in whatever a school system downloaded."""
