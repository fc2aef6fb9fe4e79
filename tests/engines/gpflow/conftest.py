from whichway.methods.gplvm_protocols import prepare_tensorflow

prepare_tensorflow()  # the tests import it before any method does
