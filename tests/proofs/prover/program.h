// Reads Clang's unoptimised bitcode, and lays its functions out for machine.h. Every value is a
// row of words: a scalar, the lanes of a vector, or the leaves of a structure.
#pragma once

#include "memory.h"

#include <deque>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <map>
#include <unordered_map>

struct Row {
    Word *words = nullptr;
    unsigned lanes = 0, width = 0;
    Word &operator[](size_t i) const
    {
        return words[i];
    }
};

// A branch's target, with what it gives to the phi nodes there.
struct Edge {
    size_t target;
    std::vector<std::pair<Row, Row>> moves;
};

struct Leaf {
    size_t offset, size;
};

struct Instruction {
    LLVMValueRef source;
    LLVMOpcode opcode;
    Row result;
    std::vector<Row> operands;
    std::vector<int64_t> numbers; // a shuffle's lanes, an address's scales, a switch's cases
    std::vector<Edge> edges;
    std::vector<Leaf> leaves; // of a structure in memory
    int64_t number = 0;       // an alignment, an offset, a predicate or a first lane
    int builtin = -1;
};

struct Function {
    std::string name;
    std::vector<Row> parameters;
    std::vector<Instruction> code;
    std::deque<std::vector<Word>> registers;
    bool running = false;
};

inline std::string name_of(LLVMValueRef value)
{
    size_t size = 0;
    const char *name = LLVMGetValueName2(value, &size);
    return {name, size};
}

inline std::string text_of(LLVMValueRef value)
{
    char *printed = LLVMPrintValueToString(value);
    std::string text = printed;
    LLVMDisposeMessage(printed);
    return text;
}

// The lines of our source that an instruction came from, innermost first.
inline std::string place_of(Site site)
{
    std::string place;
    auto *const instruction = static_cast<LLVMValueRef>(const_cast<void *>(site));
    for (LLVMMetadataRef at = site ? LLVMInstructionGetDebugLoc(instruction) : nullptr; at;
         at = LLVMDILocationGetInlinedAt(at)) {
        unsigned size = 0;
        const char *name =
            LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(at)), &size);
        const std::string path(name, size);
        if (const size_t start = path.rfind("field/"); start != std::string::npos)
            place += (place.empty() ? " at " : " < ") + path.substr(start + 6) + ":" +
                     std::to_string(LLVMDILocationGetLine(at));
    }
    return place;
}

class Program
{
  public:
    Memory memory;

    // Functions named in `kept` are not inlined.
    Program(const char *path, const std::vector<std::string> &kept)
    {
        LLVMMemoryBufferRef buffer = nullptr;
        char *error = nullptr;
        require(!LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &error) &&
                    !LLVMParseBitcode2(buffer, &module),
                "cannot read the bitcode");
        for (const std::string &name : kept)
            if (LLVMValueRef f = LLVMGetNamedFunction(module, name.c_str()))
                LLVMRemoveEnumAttributeAtIndex(f, LLVMAttributeFunctionIndex,
                                               LLVMGetEnumAttributeKindForName("alwaysinline", 12));
        // Only for speed: variables become registers, and no arithmetic is rearranged.
        require(!LLVMRunPasses(module, "always-inline,function(sroa,instsimplify,simplifycfg,adce)",
                               nullptr, LLVMCreatePassBuilderOptions()),
                "cannot simplify the bitcode");
        layout = LLVMGetModuleDataLayout(module);
        for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))
            globals[g] = memory.allocate(size_of(LLVMGlobalGetValueType(g)),
                                         std::max(LLVMGetAlignment(g), 1U));
        for (const auto &[g, at] : globals)
            if (LLVMValueRef value = LLVMGetInitializer(g)) {
                std::vector<Word> words;
                evaluate(value, words);
                const std::vector<Leaf> leaves = leaves_of(LLVMTypeOf(value));
                for (size_t i = 0; i < leaves.size(); i++)
                    memory.store(at + leaves[i].offset, &words[i], 1, leaves[i].size);
            }
    }

    Function *find(const std::string &name)
    {
        LLVMValueRef f = LLVMGetNamedFunction(module, name.c_str());
        return f ? &function(reinterpret_cast<uintptr_t>(f)) : nullptr;
    }

    // A function's address is that of its LLVM value.
    Function &function(uintptr_t address)
    {
        const auto known = functions.find(address);
        if (known != functions.end())
            return known->second;
        for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
            if (reinterpret_cast<uintptr_t>(f) == address)
                return functions[address] = decode(f);
        throw Unproved("a call of something that is no function");
    }

  private:
    LLVMModuleRef module = nullptr;
    LLVMTargetDataRef layout = nullptr;
    std::map<LLVMValueRef, Memory::Address> globals;
    std::unordered_map<uintptr_t, Function> functions;
    std::deque<std::vector<Word>> constants;
    std::unordered_map<LLVMValueRef, Row> rows;

    size_t size_of(LLVMTypeRef type) const
    {
        return LLVMABISizeOfType(layout, type);
    }

    static unsigned members(LLVMTypeRef type)
    {
        switch (LLVMGetTypeKind(type)) {
        case LLVMStructTypeKind:
            return LLVMCountStructElementTypes(type);
        case LLVMArrayTypeKind:
            return LLVMGetArrayLength(type);
        case LLVMVectorTypeKind:
            return LLVMGetVectorSize(type);
        default:
            return 0;
        }
    }

    static bool is_structure(LLVMTypeRef type)
    {
        return LLVMGetTypeKind(type) == LLVMStructTypeKind;
    }

    static LLVMTypeRef member(LLVMTypeRef type, unsigned i)
    {
        return is_structure(type) ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type);
    }

    size_t offset_of(LLVMTypeRef type, unsigned i) const
    {
        return is_structure(type) ? LLVMOffsetOfElement(layout, type, i)
                                  : i * size_of(member(type, i));
    }

    std::vector<Leaf> leaves_of(LLVMTypeRef type) const
    {
        if (!LLVMTypeIsSized(type))
            return {};
        if (!members(type))
            return {{0, LLVMStoreSizeOfType(layout, type)}};
        std::vector<Leaf> leaves;
        for (unsigned i = 0; i < members(type); i++)
            for (const Leaf &leaf : leaves_of(member(type, i)))
                leaves.push_back({offset_of(type, i) + leaf.offset, leaf.size});
        return leaves;
    }

    unsigned width_of(LLVMTypeRef type) const
    {
        while (members(type))
            type = member(type, 0);
        const unsigned width = LLVMTypeIsSized(type) ? LLVMSizeOfTypeInBits(layout, type) : 0;
        require(width <= 128, "an integer above 128 bits");
        return width;
    }

    // The offset that constant indices give. `scales` gets the size of a step in each other index.
    int64_t address_of(LLVMValueRef gep, std::vector<int64_t> &scales) const
    {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
        int64_t offset = 0;
        for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
            LLVMValueRef index = LLVMGetOperand(gep, i);
            const bool fixed = LLVMIsAConstantInt(index), field = i > 1 && is_structure(type);
            const int64_t value = fixed ? LLVMConstIntGetSExtValue(index) : 0;
            if (field)
                offset += static_cast<int64_t>(offset_of(type, value));
            if (i > 1)
                type = member(type, value);
            const auto step = static_cast<int64_t>(field ? 0 : size_of(type));
            offset += value * step;
            scales.push_back(fixed ? 0 : step);
        }
        return offset;
    }

    void evaluate(LLVMValueRef c, std::vector<Word> &words)
    {
        LLVMTypeRef type = LLVMTypeOf(c);
        if (LLVMIsAFunction(c)) {
            words.push_back({reinterpret_cast<uintptr_t>(c)});
        } else if (LLVMIsAGlobalVariable(c)) {
            words.push_back({globals.at(c)});
        } else if (LLVMIsUndef(c) || LLVMIsNull(c)) {
            words.insert(words.end(), leaves_of(type).size(),
                         LLVMIsUndef(c) ? Words::junk() : Word{});
        } else if (LLVMIsAConstantInt(c)) {
            const std::string text = text_of(c), digits = text.substr(text.find(' ') + 1);
            const mpz_class value(digits == "true" ? "1" : digits);
            const mpz_class high = value >> 64, low = value - (high << 64);
            words.push_back(
                {(static_cast<u128>(high.get_si()) << 64 | low.get_ui()) & ones(width_of(type))});
        } else if (LLVMIsAConstantFP(c) && width_of(type) == 64) {
            LLVMBool inexact = 0;
            const double value = LLVMConstRealGetDouble(c, &inexact);
            std::memcpy(&words.emplace_back().bits, &value, sizeof value);
        } else if (LLVMIsAConstantExpr(c)) {
            const LLVMOpcode opcode = LLVMGetConstOpcode(c);
            std::vector<int64_t> scales;
            require(!members(type) && (opcode == LLVMGetElementPtr || opcode == LLVMBitCast),
                    "an unknown constant expression");
            evaluate(LLVMGetOperand(c, 0), words);
            if (opcode == LLVMGetElementPtr)
                words.back().bits += address_of(c, scales);
        } else {
            require(members(type), "an unknown constant");
            for (unsigned i = 0; i < members(type); i++)
                evaluate(LLVMIsAConstantDataSequential(c) ? LLVMGetElementAsConstant(c, i)
                                                          : LLVMGetOperand(c, i),
                         words);
        }
    }

    Row row(Function &f, LLVMValueRef value)
    {
        if (const auto known = rows.find(value); known != rows.end())
            return known->second;
        if (!LLVMIsAConstant(value) && !LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
            return {};
        std::vector<Word> &words =
            (LLVMIsAConstant(value) ? constants : f.registers).emplace_back();
        if (LLVMIsAConstant(value))
            evaluate(value, words);
        else
            words.resize(leaves_of(LLVMTypeOf(value)).size());
        return rows[value] = {words.data(), static_cast<unsigned>(words.size()),
                              width_of(LLVMTypeOf(value))};
    }

    Edge edge(Function &f, LLVMBasicBlockRef from, LLVMBasicBlockRef to, size_t target)
    {
        Edge e{target, {}};
        for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi))
            for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
                if (LLVMGetIncomingBlock(phi, i) == from)
                    e.moves.emplace_back(row(f, phi), row(f, LLVMGetIncomingValue(phi, i)));
        return e;
    }

    Instruction instruction(Function &f, LLVMValueRef v)
    {
        Instruction in{v, LLVMGetInstructionOpcode(v), row(f, v), {}, {}, {}, {}};
        for (int i = 0; i < LLVMGetNumOperands(v); i++)
            in.operands.push_back(row(f, LLVMGetOperand(v, i)));
        switch (in.opcode) {
        case LLVMAlloca:
            in.number = LLVMGetAlignment(v);
            in.numbers = {static_cast<int64_t>(size_of(LLVMGetAllocatedType(v)))};
            break;
        case LLVMLoad:
        case LLVMStore: {
            LLVMTypeRef type = LLVMTypeOf(in.opcode == LLVMLoad ? v : LLVMGetOperand(v, 0));
            in.number = LLVMGetAlignment(v);
            if (is_structure(type))
                in.leaves = leaves_of(type);
            break;
        }
        case LLVMGetElementPtr:
            in.number = address_of(v, in.numbers);
            break;
        case LLVMICmp:
            in.number = LLVMGetICmpPredicate(v);
            break;
        case LLVMShuffleVector:
            for (unsigned i = 0; i < LLVMGetNumMaskElements(v); i++)
                in.numbers.push_back(LLVMGetMaskValue(v, i));
            break;
        case LLVMExtractValue:
        case LLVMInsertValue: {
            LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(v, 0));
            for (unsigned depth = 0; depth < LLVMGetNumIndices(v); depth++) {
                const unsigned index = LLVMGetIndices(v)[depth];
                for (unsigned i = 0; i < index; i++)
                    in.number += static_cast<int64_t>(leaves_of(member(type, i)).size());
                type = member(type, index);
            }
            break;
        }
        default:
            break;
        }
        return in;
    }

    Function decode(LLVMValueRef source)
    {
        Function f;
        f.name = name_of(source);
        if (LLVMIsDeclaration(source))
            throw Unproved("no rule for " + f.name);
        for (unsigned i = 0; i < LLVMCountParams(source); i++) {
            if (LLVMGetEnumAttributeAtIndex(source, i + 1,
                                            LLVMGetEnumAttributeKindForName("byval", 5)))
                throw Unproved("no rule for what " + f.name + " takes by value");
            f.parameters.push_back(row(f, LLVMGetParam(source, i)));
        }
        std::map<LLVMBasicBlockRef, size_t> starts;
        for (auto *block = LLVMGetFirstBasicBlock(source); block;
             block = LLVMGetNextBasicBlock(block)) {
            starts[block] = f.code.size();
            for (LLVMValueRef v = LLVMGetFirstInstruction(block); v; v = LLVMGetNextInstruction(v))
                if (!LLVMIsAPHINode(v))
                    f.code.push_back(instruction(f, v));
        }
        for (Instruction &in : f.code) {
            if (in.opcode != LLVMBr && in.opcode != LLVMSwitch)
                continue;
            for (unsigned i = 0; i < LLVMGetNumSuccessors(in.source); i++) {
                LLVMBasicBlockRef to = LLVMGetSuccessor(in.source, i);
                in.edges.push_back(edge(f, LLVMGetInstructionParent(in.source), to, starts[to]));
            }
        }
        return f;
    }
};
