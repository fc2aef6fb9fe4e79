from whichway.methods.gplvm.protocols.method import prepare_tensorflow

prepare_tensorflow()  # the tests import it before any method does
