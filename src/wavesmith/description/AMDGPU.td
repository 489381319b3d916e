// The description of AMD's GPUs, from gfx6 to gfx1250. docs/description.md explains how to extend it.

#ifndef WAVESMITH_AMDGPU_TD
#define WAVESMITH_AMDGPU_TD

include "Prelude.td"
include "Features.td"
include "Processors.td"

#endif
