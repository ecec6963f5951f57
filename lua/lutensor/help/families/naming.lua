-- lutensor.help.catalog describes the form of this text.
return [==[
# Named dims
A name serves wherever a dim does, and fully named operands align by name. `"*"` is the wildcard: a
dim with no name. Renaming and aligning give views.
- names (string[])

@ x.names -> string[]?
The name of each dim, or nil unless some dim has a real name.
> T.zeros({2, 3}, {names = {"row", "*"}}).names --> {"row", "*"}

@ T.has_names -> Boolean
Whether some dim has a real name.
> T.zeros({2}, {names = {"*"}}):has_names() --> false

@ T.rename
Sets the names from a list, maps old ones to new from a table, or with no argument drops them.
- names (string[]|table<string, string>)
> x = T.zeros{2, 3}:rename{"N", "C"}
> x:rename{N = "B"}.names --> {"B", "C"}

@ T.refine_names
Names the wildcards, and refuses to change a real name. `"..."` leaves dims alone.
> T.zeros{2, 3, 4}:refine_names{"N", "..."}.names --> {"N", "*", "*"}

@ T.align_to
Puts the dims in the order of `names`, with size 1 for a name that `x` lacks. `"..."` stands for the
other dims.
> x = T.zeros({2, 3}, {names = {"N", "C"}})
> x:align_to{"C", "H", "N"}.shape --> {3, 1, 2}

@ T.align_as
`x:align_to(y.names)`, so that `x` broadcasts against `y`.
> y = T.zeros({2, 3}, {names = {"N", "C"}})
> T.ones({2}, {names = {"N"}}):align_as(y).shape --> {2, 1}
]==]
