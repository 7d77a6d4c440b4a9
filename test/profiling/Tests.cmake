foreach(part runs dependences choosing predicting)
  heddle_python_test(profiling.${part} profiling/${part}.py)
endforeach()
