//===- Memo.h - Results that isl has given before ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The steps for one nest ask the same questions many times: the search tries
/// each order at several sizes, and a tile is lowered twice. Operands are known
/// by their address. Equal expressions therefore give one and the same object,
/// all the way up from the variables, and nothing has to be compared.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_ANALYSIS_POLLY_MATH_MEMO_H
#define LLVM_LIB_ANALYSIS_POLLY_MATH_MEMO_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/Polly/Math/Isl.h"
#include <deque>
#include <variant>

namespace llvm::polly {

class Memo {
public:
  /// That of this thread's context. It is emptied for each budget, so that the
  /// fate of a nest does not depend on those before.
  static Memo &current();

  /// The result of \p Compute, which may depend on nothing but \p Operands.
  /// Each lambda in the source is an operation of its own.
  template <typename Operation, typename... Types>
  auto recall(Operation Compute, const Types &...Operands) {
    using Result = decltype(Compute());
    static char Identity;
    SmallVector<int64_t, 16> Words{intptr_t(&Identity)};
    (describe(Operands, Words), ...);
    StringRef Key(reinterpret_cast<const char *>(Words.data()),
                  Words.size_in_bytes());
    if (auto It = Known.find(Key); It != Known.end())
      return std::get<Result>(It->second);
    Result Fresh = Compute();
    if (Known.size() < MaxResults) {
      (keep(Operands), ...);
      Known.try_emplace(Key, Fresh);
    }
    return Fresh;
  }

private:
  /// They take some kilobytes each.
  static constexpr unsigned MaxResults = 20000;
  using Any = std::variant<Set, Aff, bool, std::optional<int64_t>>;

  template <typename T>
  static void describe(const IslHandle<T> &Object,
                       SmallVectorImpl<int64_t> &Words) {
    Words.push_back(intptr_t(Object.get()));
  }
  static void describe(ArrayRef<int64_t> Numbers,
                       SmallVectorImpl<int64_t> &Words) {
    Words.push_back(Numbers.size());
    Words.append(Numbers.begin(), Numbers.end());
  }
  /// An object that is alive shares its address with no other.
  template <typename T> void keep(const T &Operand) {
    if constexpr (std::is_same_v<T, Set> || std::is_same_v<T, Aff>)
      Kept.emplace_back(Operand);
  }

  StringMap<Any> Known;
  std::deque<Any> Kept;
};

template <typename Operation, typename... Types>
auto recall(Operation Compute, const Types &...Operands) {
  return Memo::current().recall(Compute, Operands...);
}

} // namespace llvm::polly

#endif // LLVM_LIB_ANALYSIS_POLLY_MATH_MEMO_H
