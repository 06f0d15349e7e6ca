import java.io.*;
import org.apache.jena.graph.*;
import org.apache.jena.reasoner.InfGraph;
import org.apache.jena.reasoner.rulesys.*;
import org.apache.jena.riot.*;
import org.apache.jena.riot.system.*;
import org.apache.jena.sparql.graph.GraphFactory;

/** OUT FILE...: streams the new triples of Jena's "simple" RDFS level. */
public class JenaRdfs {
    public static void main(String[] args) throws IOException {
        Graph given = GraphFactory.createDefaultGraph();
        for (int i = 1; i < args.length; i++) RDFDataMgr.read(given, args[i]);
        RDFSRuleReasoner reasoner = new RDFSRuleReasoner(RDFSRuleReasonerFactory.theInstance());
        reasoner.setParameter(org.apache.jena.vocabulary.ReasonerVocabulary.PROPsetRDFSLevel, "simple");
        InfGraph closure = reasoner.bind(given);
        try (OutputStream file = new BufferedOutputStream(new FileOutputStream(args[0]), 1 << 20)) {
            StreamRDF out = StreamRDFLib.writer(file);
            out.start();
            closure.find().forEachRemaining(triple -> {
                if (!triple.getSubject().isLiteral() && !given.contains(triple)) out.triple(triple);
            });
            out.finish();
        }
    }
}
