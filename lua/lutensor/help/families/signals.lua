-- lutensor.help.catalog describes the form of this text.
return [==[
# Signals: Fourier transforms
A complex tensor is a float one with a last dim of 2, for the real and the imaginary part. A signal
runs along the last dim before that, and may have any length. Leading dims hold more signals.
Integers give `float64`. As in NumPy, only the inverse transforms divide by the length. For
magnitudes, write `z:norm(-1)`, and for the real parts, `z:select(-1, 1)`.
- z (Operand): Complex, with the shape `{..., n, 2}`.

@ T.fft
The discrete Fourier transform of a complex signal.
> T.fft{{1, 0}, {2, 0}} --> {{3, 0}, {-1, 0}}

@ T.ifft
The inverse of `fft`.
> T.ifft{{3, 0}, {-1, 0}} --> {{1, 0}, {2, 0}}

@ T.rfft
The transform of a real signal: its `floor(n / 2) + 1` bins that are not mirror images.
- n (Whole): First cut the signal to this length, or pad it with zeros.
> T.rfft{1, 2, 3, 4} --> {{10, 0}, {-2, 2}, {-2, 0}}

@ T.irfft
The inverse of `rfft`.
- n (Whole): The length of the result; by default `2 * (bins - 1)`, so an odd one must be given.
> T.irfft{{10, 0}, {-2, 2}, {-2, 0}} --> {1, 2, 3, 4}

@ T.stft
The `rfft` of each stretch of `n` samples, with the shape `{..., frames, bins, 2}`. The signal is
not padded. To centre the frames as PyTorch does, first `pad` it by `n / 2` with `"reflect"`.
- hop (Whole): The samples from one frame to the next; by default a quarter of `n`.
- window (Operand): A vector of `n` weights for each frame; by default none.
> T.stft({1, 2, 3, 4}, 2, {hop = 2}) --> {{{3, 0}, {-1, 0}}, {{7, 0}, {-1, 0}}}

@ T.hann(n, {dtype, names})
The periodic Hann window of `n` samples, for `stft`.
- dtype (Dtype): A float; by default `float64`.
- names (string[]): The name of its dim.
> T.hann(4) --> {0, 0.5, 1, 0.5}
]==]
