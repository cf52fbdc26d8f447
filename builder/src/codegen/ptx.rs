//! Mending PTX that NVIDIA's compiler misreads.
//!
//! LLVM stores the low bits of a register by naming the whole register in a narrower store. If a float instruction wrote
//! that register, `ptxas` 13.0 converts the float to an integer and stores that. An explicit truncation costs nothing.

/// Truncates the operands of every store that is narrower than they are.
pub(crate) fn truncate_before_stores(ptx: &str) -> String {
    ptx.lines().map(|line| truncated(line).unwrap_or_else(|| line.into()) + "\n").collect()
}

/// What replaces a line such as `st.global.v2.b32 [%rd1+8], {%rd2, %r3};`, if anything must.
fn truncated(line: &str) -> Option<String> {
    let (opcode, _) = line.trim_start().split_once(' ').filter(|(opcode, _)| opcode.starts_with("st."))?;
    // No register is narrower than 16 bits.
    let bits = opcode.rsplit_once(".b")?.1.parse::<u32>().ok()?.max(16);
    let (store, operands) = line.split_once("], ")?;

    let mut truncations = String::new();
    let truncate = |(index, operand): (usize, &str)| match register_bits(operand) {
        Some(wide) if wide > bits => {
            truncations += &format!(" .reg .b{bits} low{index}; cvt.u{bits}.u{wide} low{index}, {operand};");
            format!("low{index}")
        }
        _ => operand.into(),
    };
    let operands: Vec<_> = operands.trim_matches(['{', '}', ';']).split(", ").enumerate().map(truncate).collect();
    let operands = if let [only] = &operands[..] { only.clone() } else { format!("{{{}}}", operands.join(", ")) };
    (!truncations.is_empty()).then(|| format!("\t{{{truncations}{store}], {operands}; }}"))
}

fn register_bits(operand: &str) -> Option<u32> {
    match operand.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "%r" => Some(32),
        "%rd" => Some(64),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_operands_are_truncated() {
        assert_eq!(
            truncated("\tst.global.b8 \t[%rd6+4], %r90;").unwrap(),
            "\t{ .reg .b16 low0; cvt.u16.u32 low0, %r90;\tst.global.b8 \t[%rd6+4], low0; }"
        );
        assert_eq!(
            truncated("\tst.shared.v2.b32 \t[%r1], {0, %rd2};").unwrap(),
            "\t{ .reg .b32 low1; cvt.u32.u64 low1, %rd2;\tst.shared.v2.b32 \t[%r1], {0, low1}; }"
        );
    }

    #[test]
    fn other_lines_stay() {
        let ptx =
            "\tst.global.b32 \t[%rd1], %r2;\n\tst.global.b8 \t[%rd1], %rs2;\n\tld.global.b32 \t%rd2, [%rd1];\n}\n";
        assert_eq!(truncate_before_stores(ptx), ptx);
    }
}
