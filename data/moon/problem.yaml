problem_format_version: 2025-09
name: Moon
uuid: 902508fb-1cd1-4a27-b3a0-5afacdce242c
limits:
  time_limit: 1
  memory: 256
