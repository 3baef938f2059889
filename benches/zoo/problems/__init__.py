"""A folder for each problem: input.spec, solution.cpp, and its PROBLEM in __init__.py."""
