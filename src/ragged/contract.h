// What tensor/einsum.h has, for batches. See ragged/outline.h.
#pragma once

#include "ragged/outline.h"
#include "tensor/einsum.h"

lt_status lt_contract_batches(lt_tensor *result, const lt_contraction *contraction);
