heddle_python_test(reports.html reports/html_page.py)
heddle_python_test(reports.sarif reports/sarif_log.py)
heddle_python_test(reports.browser reports/browser.py)
set_tests_properties(reports.browser PROPERTIES SKIP_RETURN_CODE 77)

# Debian's jsonschema belongs to Debian's Python, which need not be the first on the PATH.
block()
  find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
  set(python ${SYSTEM_PYTHON})
  heddle_python_test(reports.schema reports/findings_schema.py)
endblock()
