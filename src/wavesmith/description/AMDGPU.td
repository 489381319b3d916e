// The description of AMD's GPUs, from gfx6 to gfx1250. docs/description.md explains how to extend it.

#ifndef WAVESMITH_AMDGPU_TD
#define WAVESMITH_AMDGPU_TD

include "core/Prelude.td"
include "core/Features.td"
include "core/Processors.td"

include "operands/Registers.td"
include "operands/Modifiers.td"
include "operands/Rules.td"

include "operands/ScalarOperands.td"
include "instructions/ScalarFormats.td"
include "instructions/ScalarInstructions.td"
include "instructions/ControlInstructions.td"

include "operands/VectorOperands.td"
include "instructions/VectorFormats.td"
include "instructions/IntegerInstructions.td"
include "instructions/FloatInstructions.td"
include "instructions/CompareInstructions.td"
include "instructions/ConversionInstructions.td"
include "instructions/PackedInstructions.td"
include "instructions/DualInstructions.td"
include "instructions/MFMAInstructions.td"
include "instructions/WMMAInstructions.td"
include "instructions/GraphicsInstructions.td"

include "instructions/ScalarMemory.td"
include "instructions/DataShare.td"
include "instructions/BufferMemory.td"
include "instructions/FlatMemory.td"
include "instructions/ImageMemory.td"

include "instructions/Mnemonics.td"
include "core/CodeObjects.td"

include "hazards/InstructionSets.td"
include "hazards/Counters.td"
include "hazards/Hazards.td"
include "hazards/MatrixHazards.td"

include "meanings/Meanings.td"

include "selection/GenericOpcodes.td"
include "selection/SelectionDAG.td"
include "selection/ScalarPatterns.td"
include "selection/IntegerPatterns.td"
include "selection/FloatPatterns.td"
include "selection/MemoryPatterns.td"
include "selection/Combines.td"
include "selection/KernelConventions.td"

#endif
