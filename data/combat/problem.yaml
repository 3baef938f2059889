problem_format_version: 2025-09
name: Combat on a Tree
uuid: 72ea4466-eb81-435e-9fb6-de90fb7856c1
limits:
  time_limit: 2
  memory: 256
