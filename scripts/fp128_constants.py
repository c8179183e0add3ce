#!/usr/bin/env python3
"""Print shim/include/musaport/fp128/constants.h, before formatting. A test checks it with MPFR."""

# The largest exponent, the 384 bits that argument reduction reads beyond it, and a word to spare.
WORDS = (16384 + 384) // 64
ONE = 1 << (WORDS * 64 + 128)


def odd_series(n: int, sign: int) -> int:
    """atanh(1/n) for sign 1, and atan(1/n) for sign -1, in units of 1/ONE."""
    total, power, k = 0, ONE // n, 0
    while power:
        total += sign**k * (power // (2 * k + 1))
        power //= n * n
        k += 1
    return total


def words(value: int, count: int) -> list[str]:
    return [f"0x{value >> 64 * i & (1 << 64) - 1:016X}" for i in reversed(range(count))]


def constant(name: str, value: int) -> str:
    a, b, c, d = words(value >> (value.bit_length() - 256), 4)
    exponent = value.bit_length() - ONE.bit_length()
    return (
        f"MUSAPORT_FP128_INLINE Wide {name}() {{\n"
        f"  return {{false, {exponent}, {{join({a}, {b}), join({c}, {d})}}}};\n}}\n"
    )


def main() -> None:
    half_pi = 8 * odd_series(5, -1) - 2 * odd_series(239, -1)
    ln2 = 2 * odd_series(3, 1)
    ln10 = 3 * ln2 + 2 * odd_series(9, 1)
    print("// Printed by scripts/fp128_constants.py.\n#pragma once\n")
    print("#include <musaport/fp128/wide.h>\n\nnamespace musaport::fp128 {\n")
    print(constant("halfPi", half_pi))
    print(constant("ln2", ln2))
    print(constant("log2OfE", ONE * ONE // ln2))
    print(constant("log2OfTen", ONE * ln10 // ln2))
    print(constant("log10OfTwo", ONE * ln2 // ln10))
    print(f"constexpr int twoOverPiWordCount = {WORDS};\n")
    print("/// Word 0 follows the binary point.")
    print("MUSAPORT_FP128_CALL Uint64 twoOverPiWord(int index) {")
    table = ", ".join(words(ONE * ONE // half_pi >> 128, WORDS))
    print(f"  static const Uint64 words[twoOverPiWordCount] = {{{table}}};")
    print("  return index < 0 ? 0 : words[index];\n}\n\n} // namespace musaport::fp128")


if __name__ == "__main__":
    main()
