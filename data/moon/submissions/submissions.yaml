accepted/strategy_stealing.c:
  model_solution: true
