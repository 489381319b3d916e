// The description of AMD's GPUs, from gfx6 to gfx1250. docs/description.md explains how to extend it.

#ifndef WAVESMITH_AMDGPU_TD
#define WAVESMITH_AMDGPU_TD

include "Prelude.td"
include "Features.td"
include "Processors.td"

include "Registers.td"
include "Modifiers.td"
include "Rules.td"

include "ScalarOperands.td"
include "ScalarFormats.td"
include "ScalarInstructions.td"
include "ControlInstructions.td"

include "VectorOperands.td"
include "VectorFormats.td"
include "IntegerInstructions.td"
include "FloatInstructions.td"
include "CompareInstructions.td"
include "ConversionInstructions.td"
include "PackedInstructions.td"
include "DualInstructions.td"
include "MFMAInstructions.td"
include "WMMAInstructions.td"
include "GraphicsInstructions.td"

include "ScalarMemory.td"
include "DataShare.td"
include "BufferMemory.td"
include "FlatMemory.td"
include "ImageMemory.td"

include "Mnemonics.td"
include "CodeObjects.td"

include "InstructionSets.td"
include "Counters.td"
include "Hazards.td"
include "MatrixHazards.td"

include "Meanings.td"

include "GenericOpcodes.td"
include "SelectionDAG.td"
include "ScalarPatterns.td"
include "IntegerPatterns.td"
include "FloatPatterns.td"
include "MemoryPatterns.td"
include "Combines.td"
include "KernelConventions.td"

#endif
