-- What NumPy, PyTorch, Torch7 and pandas call things, and what to write here instead. Errors use
-- these, since the nearest spelling of such a name is seldom what was meant.
local aliases = {}

---@param text string A line for each hint: some names, then "->" and what to write, or "none".
---@return table<string, string>
local function parse(text)
  local hints = {}
  for names, hint in text:gmatch "([^\n]-)%s+%-> ([^\n]+)" do
    for name in names:gmatch "%S+" do
      hints[name] = hint == "none" and "lutensor has no such operation" or "write " .. hint
    end
  end
  return hints
end

---For tensors and batches.
aliases.tensor = parse [[
t T mT swapaxes swapdims                    -> x:transpose()
moveaxis                                    -> x:movedim(from, to)
view view_as viewAs resize reshape_as       -> x:reshape{2, 3}
ravel                                       -> x:flatten()
expand_dims                                 -> x:unsqueeze(dim)
broadcast_to expand_as expandAs             -> x:expand(shape)
repeat repeatTensor                         -> x:tile{2, 1}, or x:repeat_interleave(count)
chunk array_split                           -> x:split(size)
concat concatenate vstack append            -> T.cat{a, b}
hstack column_stack                         -> T.cat({a, b}, 2)
dim nDimension                              -> x.ndim
rank                                        -> x.ndim, or x:ranks() for the order of its values
nElement nelement                           -> x:numel()
len length                                  -> #x
stride                                      -> x.strides
isContiguous                                -> x:is_contiguous()
astype type typeAs type_as cast             -> x:to "float32"
float                                       -> x:to "float32"
double                                      -> x:to "float64"
half                                        -> x:to "float16"
long                                        -> x:to "int64"
int                                         -> x:to "int32"
byte                                        -> x:to "uint8"
bool                                        -> x:to "bool"
tolist to_list toTable numpy to_numpy       -> x:totable()
tobytes                                     -> x:bytes()
data_ptr ctypes                             -> x:pointer()
copy                                        -> x:clone(), or x:copy_(source) to write to x
fill                                        -> x:fill_(value)
zero zero_                                  -> x:fill_(0)
apply apply_ vectorize                      -> x:map(fn)
argwhere flatnonzero                        -> x:nonzero()
take index                                  -> x:index_select(dim, ids)
take_along_axis take_along_dim              -> x:gather(dim, ids)
masked_select maskedSelect compress         -> x[mask]
maskedFill                                  -> x:masked_fill_(mask, value)
scatter put put_along_axis                  -> x:scatter_(dim, ids, src)
scatter_add                                 -> x:scatter_add_(dim, ids, src)
mm bmm mv addmm                             -> a:matmul(b)
ger                                         -> a:outer(b)
inverse                                     -> a:inv()
gesv                                        -> a:solve(b)
gels                                        -> a:lstsq(b)
potrf                                       -> a:cholesky()
symeig eigvalsh                             -> a:eigh()
multiply cmul                               -> a * b
divide true_divide cdiv                     -> a / b
subtract csub                               -> a - b
power cpow                                  -> a ^ b
remainder                                   -> a % b
floor_divide                                -> a:idiv(b)
negative                                    -> -x
absolute fabs                               -> x:abs()
cinv                                        -> x:reciprocal()
rint around                                 -> x:round()
arcsin                                      -> x:asin()
arccos                                      -> x:acos()
arctan                                      -> x:atan()
arctan2                                     -> a:atan2(b)
expit                                       -> x:sigmoid()
clip clamp_min clamp_max                    -> x:clamp(lo, hi)
cmin                                        -> a:minimum(b)
cmax                                        -> a:maximum(b)
equal equals array_equal                    -> a == b for all of them, or a:eq(b) for each element
not_equal                                   -> a:ne(b)
less                                        -> a:lt(b)
less_equal                                  -> a:le(b)
greater                                     -> a:gt(b)
greater_equal                               -> a:ge(b)
invert                                      -> x:logical_not(), or x:bitwise_not()
isna isnull missing                         -> x:isnan()
notna notnull                               -> x:isnan():logical_not()
fillna nan_to_num fill_missing              -> x:fill_nan(value)
ffill                                       -> x:fill_forward()
dropna                                      -> x[x:isnan():logical_not()]
new_zeros                                   -> T.zeros(shape, {dtype = x.dtype})
index_fill index_put_                       -> x[ids] = value
in1d is_in                                  -> x:isin(values)
amin                                        -> x:min()
amax                                        -> x:max()
idxmin                                      -> x:argmin()
idxmax                                      -> x:argmax()
average avg                                 -> x:mean()
nansum                                      -> x:sum{skipnan = true}
nanmean                                     -> x:mean{skipnan = true}
nanstd                                      -> x:std{skipnan = true}
nanmin                                      -> x:min{skipnan = true}
nanmax                                      -> x:max{skipnan = true}
nanmedian                                   -> x:median{skipnan = true}
percentile                                  -> x:quantile(0.5)
sort_values                                 -> x:sort()
nlargest                                    -> x:topk(k)
value_counts counts                         -> x:unique{counts = true}
lookup contains                             -> it on a text column; T.text(x) makes one
year month day hour weekday                 -> it on a time column, before any group_by
nunique                                     -> #x:unique()
histc hist                                  -> x:histogram(bins)
digitize                                    -> x:bucketize(bounds)
head                                        -> x[{{1, 5}}]
tail                                        -> x[{{-5, -1}}]
cpu                                         -> just x, which is on the CPU
backward grad requires_grad_                -> T.grad(fn)(x)
normal_                                     -> x:copy_(T.randn(x.shape))
uniform_                                    -> x:copy_(T.rand(x.shape))
ptp                                         -> x:max() - x:min()
exp2                                        -> 2 ^ x
arcsinh                                     -> x:asinh()
arccosh                                     -> x:acosh()
arctanh                                     -> x:atanh()
gammaln                                     -> x:lgamma()
corrcoef                                    -> x:corr()
vector_norm                                 -> x:norm{p = 2}
pinverse                                    -> a:pinv()
real                                        -> z:select(-1, 1)
imag                                        -> z:select(-1, 2)
conj                                        -> z * T.tensor{1, -1}
eigvals                                     -> a:eig()
svdvals                                     -> a:svd()
index_add indexAdd                          -> x:index_add_(dim, ids, src)
gelu silu layer_norm                        -> it as a function of T.nn, as in T.nn.gelu(x)
cuda mode kron                              -> none
]]

aliases.frame = parse [[
iloc loc take                               -> f[{{from, to}}], f[ids] or f:row(i)
filter query where                          -> f[mask]
shape height len                            -> #f, and #f:columns()
keys names                                  -> f:columns()
dtypes info summary schema                  -> f:describe()
sort sort_values order_by arrange           -> f:sort_by(name)
nlargest top_k                              -> f:sort_by(name, {descending = true}):head(n)
groupby                                     -> f:group_by(keys)
agg aggregate                               -> g = f:group_by(keys), and then g:agg{m = g.x:mean()}
merge                                       -> f:join(other, keys)
merge_asof                                  -> f:join_asof(other, on)
concat append vstack                        -> T.cat{f, other}
drop_duplicates unique                      -> f:distinct()
value_counts                                -> f:counts(names)
pivot_table unstack                         -> f:pivot(keys, name, value)
dropna drop_nulls                           -> f:drop_missing()
fillna fill_null                            -> f:fill_missing{name = value}
assign with_column with_columns mutate      -> f:with{name = column}
iterrows itertuples iter_rows               -> f:rows()
to_dict to_dicts to_records                 -> f:totable()
values to_numpy to_torch                    -> f:tensor()
to_csv write_csv                            -> T.write_csv(path, f)
]]

aliases.groups = parse [[
size len                                    -> g:count()
filter                                      -> f = g:ungroup{n = g:count()}, and then f[f.n:gt(1)]
ngroups                                     -> #g
aggregate apply summarise                   -> g:agg{m = g.x:mean()}
transform over mutate with                  -> g:ungroup{m = g.x:mean()}
sum mean min max median std                 -> a column first, as in g:agg{m = g.x:mean()}
first                                       -> g:head(1), or g.x:select(1, 1)
last                                        -> g:tail(1), or g.x:select(1, -1)
]]

aliases["text column"] = parse [[
value_counts                                -> c:counts()
unique categories cat                       -> c:compact().levels
nunique n_unique                            -> #c:counts()
isna isnull is_null isnan                   -> c:missing()
fillna fill_null                            -> c:fill_missing(s)
is_in                                       -> c:isin(list)
apply                                       -> c:map(fn)
str                                         -> the method itself, as in c:lower()
len len_chars                               -> c:length()
trim strip_chars                            -> c:strip()
to_lowercase                                -> c:lower()
to_uppercase                                -> c:upper()
startswith starts_with                      -> c:contains "^start"
endswith ends_with                          -> c:contains "end$"
find                                        -> c:contains(pattern)
match sub slice                             -> c:extract(pattern)
gsub replace_all                            -> c:replace(pattern, with)
gmatch findall extract_all                  -> c:tokens(pattern)
astype cast                                 -> c:to "float64"
dt to_datetime strptime year month hour     -> T.time(c) first
tolist to_list values                       -> c:totable()
]]

aliases["tokens column"] = parse [[
length len lengths size                     -> w.codes:size(1)
explode counts value_counts                 -> f:explode(name) first
tolist to_list values                       -> w:totable()
]]

aliases["time column"] = parse [[
dt                                          -> the method itself, as in t:hour()
dayofweek day_of_week                       -> t:weekday()
dayofyear ordinal_day                       -> t:yearday()
date normalize truncate                     -> t:floor "day"
strftime to_string                          -> t:format(format)
tz_convert convert_time_zone                -> t:in_zone(zone)
tz_localize replace_time_zone               -> T.time(text, {zone = zone})
add offset_by                               -> t + seconds
diff shift isin                             -> it on t:seconds()
timestamp epoch                             -> t:seconds()
isna isnull is_null isnan                   -> t:missing()
]]

aliases.encoder = parse [[
partial_fit                                 -> e:update(source)
inverse_transform                           -> e:inverse(x)
get_feature_names get_feature_names_out     -> e:feature_names()
]]

---For functions of T, beside those of tensors.
aliases.T = setmetatable(
  parse [[
array asarray as_tensor Tensor from_numpy   -> T.tensor(list)
FloatTensor DoubleTensor LongTensor         -> T.tensor(list, {dtype = "float32"})
arange                                      -> T.range(from, to)
empty                                       -> T.zeros(shape)
identity                                    -> T.eye(n)
random uniform                              -> T.rand(shape)
normal                                      -> T.randn(shape)
choice                                      -> T.multinomial(weights, n)
finfo iinfo                                 -> T.dtype_info(dtype)
set_printoptions                            -> T.set_print{digits = 2}
hann_window hanning                         -> T.hann(n)
spectrogram                                 -> T.stft(x, n)
get_dummies to_dummies                      -> an encoder with F.one_hot(name)
permutation shuffle                         -> T.randperm(n)
manual_seed manualSeed                      -> T.seed(n)
set_num_threads setnumthreads               -> T.set_threads(n)
DataFrame                                   -> T.frame{name = list}
to_datetime datetime                        -> T.time(column)
merge                                       -> f:join(other, keys)
concat_str                                  -> T.paste(columns, sep)
loadtxt genfromtxt read_table               -> T.read_csv(path)
savez                                       -> T.save("name.npz", {x = x})
]],
  { __index = aliases.tensor }
)

return aliases
