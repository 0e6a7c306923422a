package dev.bobbin.hadoop.rm.store;

import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.resourcemanager.port.HadoopStores;

/** Names the store and the entry in whatever goes wrong while one is read. */
record Decoding(String place) {
    <T> T entry(String name, HadoopContext.Call<T, Exception> decoder) throws HadoopStores.BadStoreException {
        try {
            return decoder.call();
        } catch (HadoopStores.BadStoreException e) {
            throw e;
        } catch (Exception e) {
            throw fault("its entry " + name + " cannot be read (" + Causes.summary(e) + ")");
        }
    }

    HadoopStores.BadStoreException fault(String cause) {
        return new HadoopStores.BadStoreException("Hadoop's store " + place + " is of no use: " + cause + ".");
    }
}
