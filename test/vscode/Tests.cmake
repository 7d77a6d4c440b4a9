# The extension's tests are skipped until `scripts/packages node` has installed what they need.
foreach(part models editor)
  add_test(NAME vscode.${part} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/advisor-server/vscode
    COMMAND sh -c "test -d node_modules || exit 77; exec node --test test/${part}.test.mjs")
  set_tests_properties(vscode.${part} PROPERTIES ENVIRONMENT "${test_environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
