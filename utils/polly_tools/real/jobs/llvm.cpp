// Builds a module of random arithmetic, verifies it and prints it.
#include "job.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

int main() {
  LLVMContext context;
  Module module("job", context);
  IRBuilder<> builder(context);
  Type *word = builder.getInt64Ty();

  begin_part();
  for (int count = 0; count < 500; count++) {
    Function *function =
        Function::Create(FunctionType::get(word, word, false),
                         Function::ExternalLinkage, "f", module);
    builder.SetInsertPoint(BasicBlock::Create(context, "", function));
    SmallVector<Value *> values{function->getArg(0), builder.getInt64(count)};
    for (int step = 0; step < 1000; step++) {
      Value *earlier = values[rand_int(0, step + 1)];
      values.push_back(step % 3 ? builder.CreateAdd(values.back(), earlier)
                                : builder.CreateMul(values.back(), earlier));
    }
    builder.CreateRet(values.back());
  }
  if (verifyModule(module, &errs()))
    fail("the module is malformed");
  unsigned instructions = module.getInstructionCount();
  END_PART("build", &instructions, 1);

  begin_part();
  std::string text;
  raw_string_ostream(text) << module;
  END_PART("print", text.data(), text.size());
}
