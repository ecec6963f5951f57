"""Frames of 2 million rows, beside polars, with 100 keys and with 500,000.

polars is asked to keep the order that lutensor promises. The last column of each result is compared.
frame_inputs.py has the tables.
"""

import frame_inputs  # noqa: F401 (it adds its inputs)
from cases import SHAPE, around, group

PEERS = ("polars",)

ROWS = around(shape=(2_000_000,), dtype="int64", data="few", dim=1)
TEXT = around(shape=(2_000_000,), dtype="text", data="few", dim=1).vary(data=["many"])
KEYED = ROWS.vary(data=["many"], dtype=["text"]).also({"dtype": "text", "data": "many"})

row = group("frame_rows", "frames", PEERS)
row("filter", TEXT, "events[events.v:gt(0)]", "events.filter(pl.col('v') > 0)")
row("filter few", TEXT, "events[events.n:eq(7)]", "events.filter(pl.col('n') == 7)")
row("filter by text", TEXT, "events[events.key:eq 'id7919777']", "events.filter(pl.col('key') == 'id7919777')")
row("sample", TEXT, "events:sample(100000)", "events.sample(100000, shuffle=True)", answer=SHAPE)
row("sort_by", KEYED, "events:sort_by 'key'", "events.sort('key', maintain_order=True)")
row("sort_by two", KEYED, "events:sort_by{'key', 'at'}", "events.sort('key', 'at', maintain_order=True)")
row("distinct", KEYED, "events:distinct 'key'", "events.unique('key', keep='first', maintain_order=True)")
row("counts", KEYED, "events:counts 'key'", "events['key'].value_counts(sort=True)")
row("cat", TEXT, "T.cat{events, events}", "pl.concat([events, events], rechunk=True)")
row("pivot", TEXT, "distinct_events:pivot('key', 'kind', 'v')", "distinct_events.pivot('kind', index='key', values='v', sort_columns=True)")


def grouped(result, keys="'key'"):
    return f"local g = events:group_by({keys})\n{result}"


def aggregated(expressions, keys="'key'"):
    return f"events.group_by({keys}, maintain_order=True).agg({expressions})"


def windowed(expression):
    return f"events.with_columns(r=({expression}).over('key'))"


row = group("frame_groups", "frames", PEERS)
row("mean", KEYED, grouped("g:agg{r = g.v:mean()}"), aggregated("pl.col('v').mean()"))
row("mean by two", KEYED, grouped("g:agg{r = g.v:mean()}", "{'key', 'kind'}"), aggregated("pl.col('v').mean()", "'key', 'kind'"))
row("several", KEYED, grouped("g:agg{a = g:count(), b = g.n:sum(), c = g.v:max()}"), aggregated("pl.len(), pl.col('n').sum(), pl.col('v').max()"))
row("median", KEYED, grouped("g:agg{r = g.v:median()}"), aggregated("pl.col('v').median()"))
row("lists", KEYED, grouped("g:agg{r = g.n}"), aggregated("pl.col('n')"))
row("centre", KEYED, grouped("local own = g.v\ng:ungroup{r = own - own:mean()}"), windowed("pl.col('v') - pl.col('v').mean()"))
row("cumsum", KEYED, grouped("g:ungroup{r = g.v:cumsum()}"), windowed("pl.col('v').cum_sum()"))
row("shift", KEYED, grouped("g:ungroup{r = g.v:shift(1)}"), windowed("pl.col('v').shift(1)"))
row("head", KEYED, grouped("g:head(2)"), "events.filter(pl.int_range(pl.len()).over('key') < 2)")

row = group("frame_joins", "frames", PEERS)
for how in ("inner", "left", "semi", "full"):
    row(how, KEYED, f"events:join(facts, 'key', {{how = '{how}'}})", f"events.join(facts, 'key', '{how}', coalesce=True, maintain_order='left_right')")
row("repeats", KEYED, "events:join(repeats, 'key')", "events.join(repeats, 'key', maintain_order='left_right')")
ASOF = "events.with_row_index().sort('at').join_asof(quotes.sort('at', maintain_order=True), on='at', by='key').sort('index')"
row("join_asof", KEYED, "events:join_asof(quotes, 'at', {by = 'key'})", ASOF)

row = group("frame_text", "frames", PEERS)
LINE = "notes['line'].str"
row("lower", TEXT, "notes.line:lower()", f"{LINE}.to_lowercase()")
row("strip", TEXT, "notes.line:strip()", f"{LINE}.strip_chars()")
row("length", TEXT, "notes.line:length()", f"{LINE}.len_chars()")
row("contains", TEXT, "notes.line:contains 'golf'", f"{LINE}.contains('golf')")
row("extract", TEXT, r"notes.line:extract [[, (\w+)]]", rf"{LINE}.extract(r', (\w+)')")
row("replace", TEXT, r"notes.line:replace([[\d+]], '#')", rf"{LINE}.replace_all(r'\d+', '#')")
row("split", TEXT, "notes.line:split ' '", f"{LINE}.split(' ')")
row("tokens", TEXT, "notes.line:tokens()", rf"{LINE}.extract_all(r'\w+')")
row("to", TEXT, "notes.digits:to 'int64'", "notes['digits'].cast(pl.Int64)")
row("paste", TEXT, "T.paste({events.key, events.kind}, '-')", "events.select(pl.concat_str('key', 'kind', separator='-'))")
row("text of integers", ROWS.vary(data=["many"]), "T.text(events.key)", "events['key'].cast(pl.String)")
row("text of floats", ROWS, "T.text(events.v)", "events['v'].cast(pl.String)", answer=SHAPE)

row = group("frame_time", "frames", PEERS)
AT, OSLO = "events['at'].dt", "events['at'].dt.convert_time_zone('Europe/Oslo').dt"
row("time", TEXT, "T.time(notes.stamp)", "notes['stamp'].str.to_datetime('%Y-%m-%d %H:%M:%S')")
row("hour", ROWS, "events.at:hour()", f"{AT}.hour()")
row("hour in a zone", ROWS, "events.at:in_zone 'Europe/Oslo':hour()", f"{OSLO}.hour()")
row("month", ROWS, "events.at:month()", f"{AT}.month()")
row("weekday", ROWS, "events.at:weekday()", f"{AT}.weekday()")
row("floor", ROWS, "events.at:floor 'day'", f"{AT}.truncate('1d')")
row("floor in a zone", ROWS, "events.at:in_zone 'Europe/Oslo':floor 'day'", f"{OSLO}.truncate('1d')")
row("format", ROWS, "events.at:format '%Y-%m-%d %H:%M'", f"{AT}.strftime('%Y-%m-%d %H:%M')")
row("lt", ROWS, "events.at:lt '2024-06-01'", "events['at'] < pl.Series([1717200000000000]).cast(pl.Datetime('us', 'UTC'))")
