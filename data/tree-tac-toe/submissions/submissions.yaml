accepted/counts_degrees.cpp:
  model_solution: true
