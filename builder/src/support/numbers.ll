; Arithmetic of Rust's that LLVM cannot compile for a GPU, or compiles wrongly. The builder puts these in its place.

; `x as u128`: the conversion saturates, and gives zero for NaN.
define i128 @wavekit_f64_as_u128(double %x) {
  %truncated = fptoui double %x to i128
  %fits = fcmp olt double %x, 0x47F0000000000000 ; 2^128
  %capped = select i1 %fits, i128 %truncated, i128 -1
  %positive = fcmp oge double %x, 1.0
  %result = select i1 %positive, i128 %capped, i128 0
  ret i128 %result
}

define i128 @wavekit_f64_as_i128(double %x) {
  %size = call double @llvm.fabs.f64(double %x)
  %magnitude = call i128 @wavekit_f64_as_u128(double %size)
  %negative = fcmp olt double %x, 0.0
  %limit = select i1 %negative, i128 u0x80000000000000000000000000000000, i128 u0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF
  %capped = call i128 @llvm.umin.i128(i128 %magnitude, i128 %limit)
  %negated = sub i128 0, %capped
  %result = select i1 %negative, i128 %negated, i128 %capped
  ret i128 %result
}

define i128 @wavekit_f32_as_u128(float %x) {
  %wide = fpext float %x to double
  %result = call i128 @wavekit_f64_as_u128(double %wide)
  ret i128 %result
}

define i128 @wavekit_f32_as_i128(float %x) {
  %wide = fpext float %x to double
  %result = call i128 @wavekit_f64_as_i128(double %wide)
  ret i128 %result
}

; The exponent of a positive double, which is 1 for a subnormal, and its significand as an integer below 2^53.
define internal { i64, i64 } @wavekit_split_double(double %x) {
  %bits = bitcast double %x to i64
  %field = lshr i64 %bits, 52
  %exponent = call i64 @llvm.umax.i64(i64 %field, i64 1)
  %excess = sub i64 %exponent, 1
  %above = shl i64 %excess, 52
  %significand = sub i64 %bits, %above
  %first = insertvalue { i64, i64 } poison, i64 %exponent, 0
  %both = insertvalue { i64, i64 } %first, i64 %significand, 1
  ret { i64, i64 } %both
}

; `x % y`, exactly, by long division of the significands. Each step brings down 11 bits, which is what 64 have room for.
define double @wavekit_remainder_double(double %x, double %y) {
start:
  %dividend = call double @llvm.fabs.f64(double %x)
  %divisor = call double @llvm.fabs.f64(double %y)
  %finite = fcmp olt double %dividend, 0x7FF0000000000000
  %nonzero = fcmp ogt double %divisor, 0.0
  %defined = and i1 %finite, %nonzero
  %undivided = select i1 %defined, double %x, double 0x7FF8000000000000
  %large = fcmp oge double %dividend, %divisor
  %divides = and i1 %defined, %large
  br i1 %divides, label %split, label %end

split:
  %top = call { i64, i64 } @wavekit_split_double(double %dividend)
  %bottom = call { i64, i64 } @wavekit_split_double(double %divisor)
  %top.exponent = extractvalue { i64, i64 } %top, 0
  %top.significand = extractvalue { i64, i64 } %top, 1
  %exponent = extractvalue { i64, i64 } %bottom, 0
  %modulus = extractvalue { i64, i64 } %bottom, 1
  %gap = sub i64 %top.exponent, %exponent
  br label %step

step:
  %partial = phi i64 [ %top.significand, %split ], [ %rest, %step ]
  %bits = phi i64 [ %gap, %split ], [ %bits.left, %step ]
  %shift = call i64 @llvm.umin.i64(i64 %bits, i64 11)
  %shifted = shl i64 %partial, %shift
  %rest = urem i64 %shifted, %modulus
  %bits.left = sub i64 %bits, %shift
  %done = icmp eq i64 %bits.left, 0
  br i1 %done, label %scale, label %step

scale:
  %integer = uitofp i64 %rest to double
  %fraction = fmul double %integer, 0x3CB0000000000000 ; 2^-52
  %power.bits = shl i64 %exponent, 52
  %power = bitcast i64 %power.bits to double
  %size = fmul double %fraction, %power
  %signed = call double @llvm.copysign.f64(double %size, double %x)
  br label %end

end:
  %result = phi double [ %undivided, %start ], [ %signed, %scale ]
  ret double %result
}

; A remainder always fits the type of its operands, so narrowing it loses nothing.
define float @wavekit_remainder_float(float %x, float %y) {
  %wide.x = fpext float %x to double
  %wide.y = fpext float %y to double
  %wide = call double @wavekit_remainder_double(double %wide.x, double %wide.y)
  %result = fptrunc double %wide to float
  ret float %result
}

define half @wavekit_remainder_half(half %x, half %y) {
  %wide.x = fpext half %x to double
  %wide.y = fpext half %y to double
  %wide = call double @wavekit_remainder_double(double %wide.x, double %wide.y)
  %result = fptrunc double %wide to half
  ret half %result
}
