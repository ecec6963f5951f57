-- lutensor.help.catalog describes the form of this text.
return [==[
# Groups of rows
`g = f:group_by(keys)` groups the rows of a frame. `g.name` is then a batch with an example for each
group, so every operation on batches works on each group, and `agg` or `ungroup` makes a frame of
the results. `#g` counts the groups.
- n (integer)
- values (table<string, any>)

@ f:group_by(keys, [name]) -> Groups or any, Batch
The groups of rows that are equal in one column or several, in order of first appearance. Rows keep
their order, and a gap is a key like any other. With `name`, it gives the values of one key, and the
batch of that column.
- keys (string|string[])
> f = T.frame{shop = {"b", "a", "b"}, sale = {1, 2, 3}}
> f:group_by "shop".sale:sum() --> {4, 2}
> shops, sales = f:group_by("shop", "sale")
> shops:totable(), sales --> {"b", "a"}, {{1, 3}, {2}}

@ g:keys() -> Frame
A frame of the keys, with a row for each group.
> T.frame{shop = {7, 5, 7}}:group_by "shop":keys().shop --> {7, 5}

@ g:count()
An `int64` vector of how many rows each group has.
> T.frame{shop = {7, 5, 7}}:group_by "shop":count() --> {2, 1}

@ g:column(name) -> Batch
One column, with an example for each group: numbers as they are, text as its codes, and time as its
seconds. `g.name` is short for it, where no method has that name. Each use makes a new batch.
> T.frame{shop = {7, 5, 7}, count = {1, 2, 3}}:group_by "shop":column "count" --> {{1, 3}, {2}}

@ g:agg(values) -> Frame
A frame with a row for each group: its keys, and then the values, sorted by name. Each is a column
with a row for each group, or a batch of scalars. A batch of vectors becomes a list column.
> g = T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop"
> totals = g:agg{total = g.sale:sum(), sales = g.sale}
> totals.shop, totals.total, totals.sales --> {7, 5}, {4, 2}, {{1, 3}, {2}}

@ g:ungroup(values) -> Frame
The frame that was grouped, in its own order, with more columns. Each is a batch with the lengths of
the groups, or one value for each group, which all its rows get.
> g = T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop"
> f = g:ungroup{so_far = g.sale:cumsum(), best = g.sale:max()}
> f.so_far, f.best --> {1, 2, 4}, {3, 2, 3}

@ g:head([n]) -> Frame
The first `n` rows of each group, by default 5, in the order of the frame.
> T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop":head(1).sale --> {1, 2}

@ g:tail([n]) -> Frame
The last `n` rows of each group, by default 5, in the order of the frame. That need not be the order
of the groups, so join the result to that of `agg`, and do not pass its columns there.
> T.frame{shop = {7, 5, 7}, sale = {1, 2, 3}}:group_by "shop":tail(1).sale --> {2, 3}
]==]
