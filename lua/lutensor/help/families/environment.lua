-- lutensor.help.catalog describes the form of this text.
return [==[
# Threads, memory, warnings and help
The variables `LUTENSOR_THREADS` and `LUTENSOR_ISA` (`baseline`, `avx2` or `avx512`) override the
defaults when the library is loaded.

@ T.version -> string
The version of lutensor.
> print(T.version)

@ T.info -> {isa: string, blas: string, threads: integer}
What the library runs on: the instruction set `isa`, OpenBLAS's kernel `blas`, and `threads`.
> print(T.info().isa, T.info().threads)

@ T.dtype_info(dtype) -> {bytes: integer, min: number, max: number, eps: number?}
The `bytes` of an element, the finite `min` and `max` and, for a float, `eps`: the step above 1.
> T.dtype_info "int8".min, T.dtype_info "float16".max --> -128, 65504

@ T.set_print({digits, elements}) -> table
Sets how tensors and batches print. It returns the earlier settings, which it also takes.
- digits (integer): The most digits after the point, from 0 to 17; by default 4.
- elements (number|false): Up to this many are shown in full. With `false`, the default, what fits
  the terminal is shown.
> earlier = T.set_print{digits = 2, elements = 1000}
> print(T.tensor{math.pi})
> T.set_print(earlier)

@ T.set_threads -> nil
Sets the number of threads for the whole process, products included; at most 64. The default is the
cores that affinity and any cgroup quota allow.
> T.set_threads(2)
> T.info().threads --> 2

@ T.memory -> {live: integer, cached: integer, peak: integer}
The bytes of tensor memory in the whole process: `live`, `cached` for reuse, and the `peak`.
> x = T.zeros{1000}
> T.memory().live >= 8000 --> true

@ T.free -> nil
Releases this handle now, without waiting for the garbage collector. Views stay valid, freeing twice
is harmless, and other use is an error.
> x = T.eye(2)
> row = x[1]
> x:free()
> row --> {1, 0}

@ T.eval(...) -> ...
Computes its arguments now, inside tables and frames too, and returns them. A large result may be
computed later than its call, together with the operations that use it. That never changes a value,
so this is needed only to time some work, or to let go of the inputs that a result is waiting on.
> x = T.ones{100000}
> T.eval(x * 2 + 1)[1] --> 3

@ T.on_warning([fn]) -> fun(message: string)
Sends every later warning to `fn(message)`, and returns the handler that it replaces. `nil` restores
the default, which writes to standard error, and `error` makes every warning an error.
- fn (fun(message: string))
> before = T.on_warning(error)
> ok = pcall(T.sub, T.zeros({1}, {dtype = "uint8"}), 1)
> T.on_warning(before)
> ok --> false

@ T.help([name]) -> string
The signature, description and example of a name, as text; or with no name, a list of the families.
At the prompt, `?name` prints it, and `??word` searches names and descriptions.
- name (string|function|table): Such as `"sum"`, `"f:select"` or `"F.one_hot"`; a family; or the
  function itself.
> print(T.help "sum")
]==]
