"""Grades learners' answers and analyzes the results."""
