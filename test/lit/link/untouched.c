// A function without a parallel loop gets the machine code that Clang alone gives it, also beside one with such a loop.
// RUN: %scratch
// DEFINE: %{code} = llvm-objdump --disassemble-symbols=search --no-addresses --no-show-raw-insn a.out \
// DEFINE:   | sed -n 's/0x[0-9a-f]* </</; /<search>:/,$p'
// RUN: clang -O3 %s && %{code} > expected && grep ret expected
// RUN: heddle-cc -O3 -fheddle-verify %s && %{code} | diff expected - && %threaded ./a.out | grep threads:
// RUN: heddle-cc -O3 -fheddle-verify -g -fheddle-scope=file %s && %{code} | diff expected -

int search(const unsigned char *text, const unsigned short *previous, unsigned at, unsigned tries)
{
    int best = 2;
    do {
        const unsigned char *match = text + at;
        if (match[best] != text[best] || match[best - 1] != text[best - 1] || *match != *text)
            continue;
        int length = 0;
        while (length < 258 && text[length] == match[length])
            length++;
        if (length > best) {
            best = length;
            if (length >= 100)
                break;
        }
    } while ((at = previous[at]) > 1 && --tries != 0);
    return best;
}

int values[1000];

int main(void)
{
    for (int i = 0; i < 1000; i++)
        values[i] = i * i;
    return values[0];
}
