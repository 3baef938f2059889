problem_format_version: 2025-09
name: Tree-Tac-Toe
uuid: 62c7a09f-bfb1-4f2f-be94-1efc28ccf86f
limits:
  time_limit: 3
  memory: 256
