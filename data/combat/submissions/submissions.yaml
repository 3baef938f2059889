accepted/merged_tries.cpp:
  model_solution: true
