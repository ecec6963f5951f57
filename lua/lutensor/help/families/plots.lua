-- lutensor.help.catalog describes the form of this text.
return [==[
# Plots
Each function takes tensors, lists or time columns, and gives a plot, whose printed form is the
drawing. NaN and infinities are left out.
- title (string): A line above the plot.
- xlabel (string): The label of the horizontal axis; by default a dim's name, and `""` for none.
- ylabel (string): The same, for the vertical axis.
- width (integer): The most characters to use across, labels included: 20 to 1,000. By default the
  plot fits the terminal.
- height (integer): The most lines to use, labels included: 10 to 500.

@ T.plot -> Plots
The table of plotting functions: `hist`, `line`, `scatter` and `heatmap`.
> print(T.plot.line(T.range(10):sqrt()))

@ T.plot.hist(x, {bins, title, xlabel, ylabel, width, height}) -> Plot
Plots a histogram of all the elements of `x`; or for text or tokens, the counts of the commonest
values.
- x (Operand|Text|Tokens|Time)
- bins (Operand): A count of equal bins, or a list of edges, up to 10,000. By default the edges are
  round numbers.
> print(T.plot.hist(T.randn{1000}, {bins = 20, title = "Normal"}))

@ T.plot.line([x], y, {title, xlabel, ylabel, width, height}) -> Plot
Plots a line through the values of `y`, against `x` or by default 1, 2, 3 and so on. A matrix gives
a line for each column, up to 1,000, with the column's number at its end.
> x = T.linspace(0, 6, 50)
> print(T.plot.line(x, x:sin(), {xlabel = "x", ylabel = "sin x"}))

@ T.plot.scatter(x, y, {title, xlabel, ylabel, width, height}) -> Plot
Plots a dot for each pair of values of the vectors `x` and `y`.
> x = T.randn{200}
> print(T.plot.scatter(x, x + T.randn{200}))

@ T.plot.heatmap(matrix, {title, xlabel, ylabel, width, height}) -> Plot
Plots a matrix, with a shade for each element, and row 1 at the top.
> print(T.plot.heatmap(T.outer(T.range(8), T.range(8))))

@ plot:save(path) -> nil
Writes a plot as a `.png` or `.svg` image, through gnuplot. Without gnuplot, it raises an error.
> plot = T.plot.line{1, 4, 9}
> print(pcall(plot.save, plot, "example.svg")) -- false and why, if it fails
]==]
