-- lutensor.help.catalog describes the form of this text.
return [==[
# Sharing memory: pointers, DLPack and Arrow
None of these copies a numeric tensor. A pointer is a light userdata, or cdata on LuaJIT, whose FFI
the examples use. Writing to a tensor over read-only memory is an error; clone it first.

@ T.pointer -> any
A typed cdata pointer to the first element, valid while `x` is; mind `x.strides`. LuaJIT only.
> x = T.zeros{2}
> x:pointer()[1] = 5
> x --> {0, 5}

@ T.from_pointer
A contiguous tensor over memory that something else owns.
- dtype (Dtype): By default, that of the elements of a typed pointer or array. Otherwise it is
  `float64`, with a warning for a struct.
- names (string[]): A name for each dim.
- owner (any): What stays alive while any view does; by default `ptr`.
> T.from_pointer({2}, require "ffi".new("float[2]", 5, 6)) --> {5, 6}

@ T.to_dlpack -> lightuserdata
A DLPack `DLManagedTensor *` that shares the memory of `x`. The consumer calls its deleter, from any
thread. A reversed view is refused.
- versioned (boolean): Give a `DLManagedTensorVersioned *`, which can say that it is read-only.
> T.from_dlpack(T.range(2):to_dlpack()) --> {1, 2}

@ T.from_dlpack
Takes over a DLPack `DLManagedTensor *` or `DLManagedTensorVersioned *`, and calls its deleter when
the last view goes. So a pointer can be taken only once; after an error, it is still yours.
> x = T.zeros{2}
> T.from_dlpack(x:to_dlpack()):fill_(7)
> x --> {7, 7}

@ f:to_arrow(stream) -> nil
Fills an `ArrowArrayStream` with a frame, as one batch. NaN stays a value. Text is a dictionary of
strings, or of binary values if any of it is not UTF-8. Time is a timestamp, and lists are lists.
> stream = require "ffi".new "void *[5]" -- room for an ArrowArrayStream
> T.frame{a = {1, 2}}:to_arrow(stream)
> T.from_arrow(stream).a --> {1, 2}

@ T.from_arrow(stream) -> Frame
Reads an `ArrowArrayStream` into a frame, and releases it. A numeric column is shared if it comes in
one batch with no nulls, so writing to it changes the producer's data.
> stream = require "ffi".new "void *[5]" -- room for an ArrowArrayStream
> T.frame{job = {"cook"}}:to_arrow(stream)
> T.from_arrow(stream).job[1] --> "cook"
]==]
