"""The tables of docs/scale.md, on the English novels: python -m benchmarks"""

from benchmarks import bigrams, scale, sweeps

if __name__ == "__main__":
    for module in (scale, sweeps, bigrams):
        module.main()
        print()
