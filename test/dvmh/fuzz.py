"""fuzz.py FUZZER [OPTION...]: runs the fuzzer from the lines of directives.txt, with libFuzzer's options."""
import subprocess
import sys
import tempfile
from pathlib import Path

fuzzer, *options = sys.argv[1:]
seeds = Path(__file__).with_name("directives.txt").read_text().splitlines()
with tempfile.TemporaryDirectory() as folder:
    corpus, tokens = Path(folder, "corpus"), Path(folder, "tokens")
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed)
    tokens.write_text("".join(f'" {token} "\n' for token in sorted(set(" ".join(seeds).split()))))
    sys.exit(subprocess.run([fuzzer, f"-dict={tokens}", f"-artifact_prefix={fuzzer}-", "-max_len=512", "-timeout=60",
                             "-verbosity=0", "-print_final_stats=1", *options, corpus]).returncode)
