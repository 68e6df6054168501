/*===------- llvm/Config/polly.h - Polly configuration ------------*- C -*-===*/
/*                                                                            */
/* Part of the LLVM Project, under the Apache License v2.0 with LLVM          */
/* Exceptions.                                                                */
/* See https://llvm.org/LICENSE.txt for license information.                  */
/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception                    */
/*                                                                            */
/*===----------------------------------------------------------------------===*/

/* Apart from llvm-config.h, so that flipping the switch rebuilds few files. */

#ifndef LLVM_CONFIG_POLLY_H
#define LLVM_CONFIG_POLLY_H

/* Define to 1 if the pass builder contains Polly, and to 0 if not. */
#cmakedefine01 LLVM_POLLY_LINK_INTO_TOOLS

#endif
